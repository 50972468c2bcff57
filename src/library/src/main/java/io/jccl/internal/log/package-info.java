/** Warnings and debug lines. */
package io.jccl.internal.log;

/** What collectives and messages have in common: being pending, and how they end. */
package io.jccl.internal.operation;

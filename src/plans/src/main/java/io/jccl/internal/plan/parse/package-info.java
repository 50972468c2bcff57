/** Reads a plan's file, and checks its form. */
package io.jccl.internal.plan.parse;

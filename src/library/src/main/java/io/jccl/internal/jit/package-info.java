/** Guidance for the just-in-time compiler. */
package io.jccl.internal.jit;

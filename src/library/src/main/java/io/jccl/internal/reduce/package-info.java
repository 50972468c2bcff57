/** Reduction operators, and the kernels that apply them. */
package io.jccl.internal.reduce;

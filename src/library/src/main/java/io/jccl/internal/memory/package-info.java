/** Reaching memory, the user's and the library's own, and calling C. */
package io.jccl.internal.memory;

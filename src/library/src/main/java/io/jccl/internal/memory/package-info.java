/**
 * Reaching memory, the user's and the library's own, and calling C.
 *
 * <p>A <i>run</i> or <i>stretch</i> is a contiguous range of bytes. A <i>hull</i> is the smallest range that contains
 * some runs. A <i>checked copy</i> goes through the user's segment, so it throws if the arena has been closed; a copy
 * by address does not.
 */
package io.jccl.internal.memory;

/** Records what ranks do, in Chrome's trace format. */
package io.jccl.internal.trace;

/** Selects a call's algorithm, channels and chunk size, by the cost model or a tuning file. */
package io.jccl.internal.tuning;

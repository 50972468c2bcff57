/** The way in for every call: checks its arguments, and selects, compiles and caches how it is to run. */
package io.jccl.internal.enqueue;

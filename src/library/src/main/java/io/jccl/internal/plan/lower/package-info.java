/** Turns a verified plan into an ordinary algorithm. */
package io.jccl.internal.plan.lower;

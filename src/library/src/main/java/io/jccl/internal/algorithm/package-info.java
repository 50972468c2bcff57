/** One file for each algorithm: a pure function from a rank's role to its steps, and what they cost. */
package io.jccl.internal.algorithm;

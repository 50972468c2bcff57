/**
 * One file for each algorithm: a pure function from a rank's role to its steps, and what they cost.
 *
 * <p>In the cost formulas, p is the number of ranks, h of hosts and m of ranks on a host; n is the vector's bytes, and
 * k the radix. A <i>block</i> is one rank's share of the data. A <i>leader</i> is a rank that talks to other hosts for
 * its own.
 */
package io.jccl.internal.algorithm;

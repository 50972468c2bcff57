package io.jccl.internal.tuning;

import io.jccl.internal.algorithm.Topology;

/**
 * The facts about a job that all its ranks agreed on at init. With the settings and a call's header, they are all that
 * a choice may depend on.
 *
 * @param sharesMemory whether the ranks of each host talk through shared memory
 * @param ranksPerCore 1, or how far ranks outnumber cores on the most crowded host
 */
public record Layout(Topology topology, boolean sharesMemory, double ranksPerCore) {}

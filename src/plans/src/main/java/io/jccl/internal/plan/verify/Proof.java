package io.jccl.internal.plan.verify;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What proving a plan has shown.
 *
 * @param outputsByRank how each output chunk is made; null for one that a fragment leaves undefined
 * @param reductions the names of the reductions that it uses
 * @param origin the root of a broadcast; or for a sendrecv, the distance back to each rank's source
 * @param sameBits whether all ranks that get a sum add it up in the same order
 * @param serial whether every sum is that of the serial loop in rank order
 * @param uniform whether all bytes of an output chunk are computed in the same way
 */
public record Proof(
        List<List<@Nullable Flow>> outputsByRank,
        List<String> reductions,
        int origin,
        boolean sameBits,
        boolean serial,
        boolean uniform) {}

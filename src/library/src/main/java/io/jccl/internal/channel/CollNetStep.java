package io.jccl.internal.channel;

import io.jccl.api.DataType;
import io.jccl.internal.concurrent.Progress;
import io.jccl.internal.memory.RawMemory;
import io.jccl.internal.memory.Staging;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.reduce.Types;
import io.jccl.internal.transport.CollNet;
import io.jccl.internal.transport.CollNet.Element;
import io.jccl.internal.transport.CollNet.Op;

/**
 * Has the network reduce one chunk of staging at a time.
 *
 * <p>A network may add floats in another order for each rank. So the ranks then compare a hash of their results, and
 * if those differ, all take the greatest bits that any has for each element.
 */
final class CollNetStep {
    private enum Phase {
        IDLE,
        REDUCING,
        COMPARING,
        SETTLING
    }

    private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final CollNet network;

    /** A hash and its complement. They stay complements under OR only if all ranks gave the same. */
    private final Staging hashes = Staging.borrow(2 * Long.BYTES);

    private Phase phase = Phase.IDLE;

    CollNetStep(CollNet network) {
        this.network = network;
    }

    /** Call it with the same arguments until it is done. */
    Progress advance(long address, int bytes, DataType type, Operator operator) {
        Element bits = type.byteSize() == Integer.BYTES ? Element.INT32 : Element.INT64;
        boolean floating = Types.isFloating(type);
        int count = bytes / bits.bytes;
        if (phase == Phase.IDLE) {
            Element element = !floating ? bits : bits == Element.INT32 ? Element.FLOAT32 : Element.FLOAT64;
            return start(Phase.REDUCING, address, count, element, opOf(operator));
        } else if (!network.test()) {
            return Progress.IDLE;
        }
        long hashAddress = hashes.address();
        if (phase == Phase.REDUCING && floating) {
            long hash = hash(address, bytes);
            RawMemory.putLong(hashAddress, hash);
            RawMemory.putLong(hashAddress + Long.BYTES, ~hash);
            return start(Phase.COMPARING, hashAddress, 2, Element.INT64, Op.OR);
        } else if (phase == Phase.COMPARING
                && RawMemory.getLong(hashAddress) != ~RawMemory.getLong(hashAddress + Long.BYTES)) {
            return start(Phase.SETTLING, address, count, bits, Op.MAX);
        }
        phase = Phase.IDLE;
        return Progress.DONE;
    }

    /** Returns whether the network may still touch the staging. */
    boolean close() {
        if (phase == Phase.IDLE) {
            Staging.giveBack(hashes);
        } else {
            Staging.keepForever(hashes);
        }
        return phase != Phase.IDLE;
    }

    private Progress start(Phase next, long address, int count, Element element, Op op) {
        phase = next;
        network.start(address, count, element, op);
        return Progress.MOVED;
    }

    private static long hash(long address, int bytes) {
        long hash = RawMemory.getInt(address + bytes - Integer.BYTES);
        for (int at = 0; at <= bytes - Long.BYTES; at += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ RawMemory.getLong(address + at)) * HASH_MULTIPLIER, 29);
        }
        return hash;
    }

    private static Op opOf(Operator operator) {
        return switch (operator.kind()) {
            case SUM, AVG -> Op.SUM;
            case PROD -> Op.PROD;
            case MIN -> Op.MIN;
            case MAX -> Op.MAX;
            case AND -> Op.AND;
            case OR -> Op.OR;
            case XOR -> Op.XOR;
            case CUSTOM, CUSTOM_COMMUTATIVE -> throw new IllegalStateException("the network cannot run " + operator);
        };
    }
}

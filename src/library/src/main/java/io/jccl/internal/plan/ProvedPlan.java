package io.jccl.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jccl.api.DataType;
import io.jccl.api.Plan;
import io.jccl.api.PlanException;
import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.plan.lower.Lowering;
import io.jccl.internal.plan.parse.Goal;
import io.jccl.internal.plan.parse.Json;
import io.jccl.internal.plan.parse.MscclReader;
import io.jccl.internal.plan.parse.PlanFile;
import io.jccl.internal.plan.parse.PlanReader;
import io.jccl.internal.plan.parse.Refusal;
import io.jccl.internal.plan.verify.Flow;
import io.jccl.internal.plan.verify.Proof;
import io.jccl.internal.plan.verify.Verifier;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.settings.Spelling;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Plan}: a plan that has been read, proved and lowered. */
public final class ProvedPlan implements Plan {
    private final PlanFile file;
    private final Proof proof;
    private final Lowering lowering;
    private final boolean takesEitherPlacement;

    /** Worked out when first asked for, as verifying does not need it. */
    private volatile long fingerprint;

    /**
     * {@code placements} holds the plan's out-of-place form, its in-place form, or both in that order. The first one's
     * data flow is run for both.
     */
    private ProvedPlan(List<PlanFile> placements) {
        this.file = placements.getFirst();
        this.proof = Verifier.prove(file);
        this.takesEitherPlacement = placements.size() > 1;
        if (takesEitherPlacement) {
            Verifier.prove(placements.getLast());
        }
        this.lowering = new Lowering("plan " + Refusal.quoted(file.name()), proof);
    }

    public static ProvedPlan load(@Nullable Path path) {
        if (path == null) {
            throw new IllegalArgumentException("the path is null; name a plan's file");
        }
        try {
            return new ProvedPlan(
                    MscclReader.takes(path)
                            ? MscclReader.read(path, Spelling::nearest)
                            : List.of(PlanReader.read(Json.read(path, Spelling::nearest))));
        } catch (Refusal refusal) {
            throw new PlanException(Refusal.printable(path.toString()) + ": " + refusal.getMessage());
        }
    }

    /** A file, or every {@code .json} and {@code .xml} file of a folder, in the order of their names. */
    public static List<ProvedPlan> loadAll(Path path) {
        if (!Files.isDirectory(path)) {
            return List.of(load(path));
        }
        try (Stream<Path> files = Files.list(path)) {
            List<Path> plans = files.filter(
                            each -> String.valueOf(each.getFileName()).matches("(?i)[^.].*\\.(json|xml)"))
                    .sorted()
                    .toList();
            if (plans.isEmpty()) {
                throw new PlanException(path + " holds no .json file and no .xml file; correct the plans setting");
            }
            return plans.stream().map(ProvedPlan::load).toList();
        } catch (IOException unreadable) {
            throw new PlanException(path + " cannot be read: " + unreadable);
        }
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public String collective() {
        return file.collective();
    }

    @Override
    public int ranks() {
        return file.ranks();
    }

    @Override
    public boolean inPlace() {
        return file.inPlace();
    }

    public boolean allows(boolean inPlace) {
        return takesEitherPlacement || inPlace == inPlace();
    }

    /** A built-in collective whose buffers have the same shape. */
    public Collective pattern() {
        return switch (goal()) {
            case ALL_REDUCE -> Collective.ALL_REDUCE;
            case ALL_GATHER -> Collective.ALL_GATHER;
            case REDUCE_SCATTER -> Collective.REDUCE_SCATTER;
            case BROADCAST -> Collective.BROADCAST;
            case ALL_TO_ALL, SEND_RECV, NONE -> Collective.ALL_TO_ALL;
        };
    }

    public Goal goal() {
        return file.goal();
    }

    /** The root of a broadcast; or for a sendrecv, the distance back to the rank that each receives from. */
    public int origin() {
        return proof.origin();
    }

    public int inputChunks() {
        return file.inputChunks();
    }

    public int outputChunks() {
        return file.outputChunks();
    }

    public Algorithm algorithm() {
        return lowering;
    }

    /** The part that one rank plays. */
    public Role role(int rank, boolean sharingMemory) {
        Collective pattern = pattern();
        if (goal() == Goal.NONE && outputChunks() == ranks() * inputChunks()) {
            pattern = Collective.ALL_GATHER;
        } else if (goal() == Goal.NONE && inputChunks() == ranks() * outputChunks()) {
            pattern = Collective.REDUCE_SCATTER;
        }
        return new Role(pattern, ranks(), rank, 0, largerChunks(), Order.ANY, sharingMemory);
    }

    /** A hash of the plan's meaning, which does not depend on how its file is formatted. */
    public long fingerprint() {
        if (fingerprint == 0) {
            fingerprint = digest(file);
        }
        return fingerprint;
    }

    /**
     * Refuses a plan that passed its proof but cannot be run: it computes no known collective, and does not act on
     * whole chunks or has buffers that cannot be in place.
     */
    public void checkRunnable() {
        int smaller = Math.min(inputChunks(), outputChunks());
        boolean oddAliasing =
                allows(true) && smaller > 0 && smaller != largerChunks() && smaller * ranks() != largerChunks();
        if (goal() == Goal.NONE && (!proof.uniform() || oddAliasing)) {
            throw new IllegalArgumentException(this + " computes no known collective, and "
                    + (oddAliasing ? "its buffers cannot lie one in the other" : "treats parts of a chunk differently")
                    + "; it can be verified but not run");
        }
    }

    public Operator operator() {
        if (proof.reductions().size() > 1) {
            throw new IllegalArgumentException(
                    this + " mixes " + proof.reductions() + "; a plan that is run may use one reduce_op");
        }
        return proof.reductions().contains("min")
                ? Operator.MIN
                : proof.reductions().contains("max") ? Operator.MAX : Operator.SUM;
    }

    /**
     * Whether this plan can replace the built-in algorithms for a call, with the same guarantees on a reduction's bits.
     */
    public boolean standsInFor(Collective collective, int root, Operator op, DataType type, Order order) {
        if (goal() == Goal.NONE || goal() == Goal.SEND_RECV || pattern() != collective) {
            return false;
        } else if (!collective.reduces()) {
            return goal() != Goal.BROADCAST || root == origin();
        }
        // An MSCCL algorithm names no op, so it can run any built-in one but AVG:
        // dividing needs to know where each sum is finished.
        boolean takesAnyOp = file.scratch() == PlanFile.Scratch.PRIVATE;
        return (op.equals(operator()) || (takesAnyOp && !op.isCustom() && op.kind() != Operator.Kind.AVG))
                && (op.isExact(type) || (proof.sameBits() && (order != Order.SERIAL || proof.serial())));
    }

    /** The elements in a chunk, for a call whose larger buffer has {@code count}; -1 if the plan does not take that. */
    public long chunkCount(long count, DataType type) {
        long chunkBytes = count / largerChunks() * type.byteSize();
        boolean fits = count % largerChunks() == 0
                && chunkBytes % file.alignmentBytes() == 0
                && chunkBytes >= file.minChunkBytes()
                && chunkBytes <= file.maxChunkBytes();
        return fits ? count / largerChunks() : -1;
    }

    /** The counts of the larger buffer, nearest below and above {@code count}, that the plan accepts. */
    public List<Long> nearestCounts(long count, DataType type) {
        long stepBytes = file.alignmentBytes()
                / BigInteger.valueOf(file.alignmentBytes())
                        .gcd(BigInteger.valueOf(type.byteSize()))
                        .longValue()
                * type.byteSize();
        long stepCount = stepBytes / type.byteSize() * largerChunks();
        long least = Math.max(1, Math.ceilDiv(file.minChunkBytes(), stepBytes));
        long most = file.maxChunkBytes() / stepBytes;
        return least > most
                ? List.of()
                : LongStream.of(count / stepCount, Math.ceilDiv(count, stepCount))
                        .map(steps -> Math.clamp(steps, least, most) * stepCount)
                        .distinct()
                        .boxed()
                        .toList();
    }

    public int largerChunks() {
        return Math.max(1, Math.max(inputChunks(), outputChunks()));
    }

    @Override
    public String toString() {
        return lowering.name();
    }

    PlanFile file() {
        return file;
    }

    List<Flow> flows() {
        return lowering.live();
    }

    List<@Nullable Flow> outputsOf(int rank) {
        return proof.outputsByRank().get(rank);
    }

    private static long digest(PlanFile file) {
        try {
            MessageDigest sha = MessageDigest.getInstance("SHA-256");
            sha.update(List.of(
                            file.name(),
                            file.goal(),
                            file.ranks(),
                            file.inPlace(),
                            file.alignmentBytes(),
                            file.minBytes(),
                            file.maxBytes(),
                            file.inputChunks(),
                            file.outputChunks())
                    .toString()
                    .getBytes(UTF_8));
            file.instructions()
                    .forEach(instruction -> sha.update(instruction
                            .toString()
                            .replaceFirst(", line \\d+", "")
                            .getBytes(UTF_8)));
            return ByteBuffer.wrap(sha.digest()).getLong();
        } catch (NoSuchAlgorithmException impossible) {
            throw new LinkageError("every JDK has SHA-256", impossible);
        }
    }
}

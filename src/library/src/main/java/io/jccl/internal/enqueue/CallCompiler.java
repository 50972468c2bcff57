package io.jccl.internal.enqueue;

import io.jccl.api.DataType;
import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Catalog;
import io.jccl.internal.algorithm.NeighbourAllToAll;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.CompiledCall;
import io.jccl.internal.channel.Precision;
import io.jccl.internal.channel.Program;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.plan.ProvedPlan;
import io.jccl.internal.reduce.Kernel;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.reduce.Types;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.schedule.Schedule;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.AlgorithmSelector;
import io.jccl.internal.tuning.CallShape;
import io.jccl.internal.tuning.Choice;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.SizeClass;
import io.jccl.internal.tuning.Tuning;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns a call's header into its {@link CompiledCall}. Any thread may use it. */
public final class CallCompiler {
    private static final int MAX_CACHED_PROGRAMS = 128;

    private static final int NEIGHBOUR_CHUNK_BYTES = 1 << 20;

    private final Topology topology;
    private final int rank;
    private final AlgorithmSelector selector;
    private final List<ProvedPlan> plans;
    private final String protocol;
    private final boolean reproducible;
    private final Map<List<Object>, Program> programs = new ConcurrentHashMap<>();

    public CallCompiler(Layout layout, int rank, Settings settings, List<ProvedPlan> plans, Tuning tuning) {
        this.topology = layout.topology();
        this.rank = rank;
        this.selector = new AlgorithmSelector(layout, settings, tuning);
        this.plans = plans;
        this.protocol = settings.text(Setting.PROTOCOL);
        this.reproducible = settings.isOn(Setting.REPRODUCIBLE);
    }

    public boolean mayUseCollNet() {
        return selector.mayUseCollNet();
    }

    boolean spansHosts() {
        return topology.hosts() > 1;
    }

    int rank() {
        return rank;
    }

    int ranks() {
        return topology.ranks();
    }

    /** {@code executed} is the plan that the user named, if any; the count is then that of one of its chunks. */
    public CompiledCall compile(
            long signature, long count, boolean inPlace, Operator op, @Nullable ProvedPlan executed) {
        return new Compilation(signature, count, inPlace, op, executed).compile();
    }

    /** An alltoall whose k-th blocks go to and come from the k-th of these ranks. {@code digest} is what all must agree on. */
    CompiledCall compileForNeighbours(long signature, int[] neighbours, long digest) {
        Algorithm algorithm = new NeighbourAllToAll(neighbours);
        int blocks = Math.max(1, neighbours.length);
        int elementBytes = Signature.type(signature).byteSize();
        return new CompiledCall(
                new CompiledCall.Key(signature, 0, false, digest),
                algorithm.name(),
                new Program(
                        algorithm.schedule(
                                new Role(Collective.ALL_TO_ALL, blocks, rank, 0, blocks, Order.ANY, false), topology),
                        Precision.PLAIN,
                        true,
                        false),
                new CompiledCall.Cut(1, NEIGHBOUR_CHUNK_BYTES / elementBytes, CompiledCall.NOT_A_PLAN, 0),
                new CompiledCall.Arithmetic(null, 1, 1, false),
                ProtocolThresholds.of(protocol, elementBytes, ProtocolThresholds.Traffic.EXCHANGE));
    }

    private Program program(Algorithm algorithm, Role role, Precision precision, boolean hasCells) {
        // The first use of any record's equals or hashCode would add 50 ms to init.
        List<Object> key = List.of(
                algorithm,
                role.collective(),
                role.root(),
                role.chunks(),
                role.order(),
                role.inPlace(),
                precision,
                hasCells);
        Program program = programs.get(key);
        if (program == null) {
            if (programs.size() >= MAX_CACHED_PROGRAMS) {
                programs.clear();
            }
            Schedule schedule = algorithm.schedule(role, topology);
            program = hasCells
                    ? new Program(schedule, Catalog.direct(role.collective()).schedule(role, topology))
                    : new Program(schedule, precision, algorithm.movesDirectly(), topology.hosts() > 1);
            programs.put(key, program);
        }
        return program;
    }

    /** The decisions about one header. */
    private final class Compilation {
        private final long signature;
        private final long count;
        private final boolean inPlace;
        private final Operator op;
        private final @Nullable ProvedPlan executed;
        private final Collective collective;
        private final DataType type;
        private final int root;
        private final boolean combines;

        /** Whether it sums halves, to be rounded once. A plan that the user named rounds after every step. */
        private final boolean halves;

        Compilation(long signature, long count, boolean inPlace, Operator op, @Nullable ProvedPlan executed) {
            this.signature = signature;
            this.count = count;
            this.inPlace = inPlace;
            this.op = op;
            this.executed = executed;
            this.collective = Signature.collective(signature);
            this.type = Signature.type(signature);
            this.root = Signature.root(signature);
            this.combines = collective.reduces() && ranks() > 1;
            this.halves = shape(count).halves();
        }

        CompiledCall compile() {
            if (executed != null) {
                return ofPlan(executed, count);
            }
            // A plan takes only some counts, and a tuning file may draw its lines anywhere.
            boolean servesClass = selector.isSteady(shape(SizeClass.roundDown(count)), shape(SizeClass.roundUp(count)));
            boolean ordinary =
                    Signature.origin(signature) == CallOrigin.PLAIN && !Signature.varies(signature) && count > 0;
            for (ProvedPlan plan : ordinary ? plans : List.<ProvedPlan>of()) {
                if (plan.ranks() == ranks() && plan.standsInFor(collective, root, op, type, order())) {
                    long chunkCount = plan.chunkCount(collective.hasBlocks() ? count * ranks() : count, type);
                    if (chunkCount >= 0) {
                        return ofPlan(plan, chunkCount);
                    }
                    servesClass = false;
                }
            }
            Choice choice = selector.choose(shape(count));
            Role role = new Role(
                    collective, ranks(), rank, root, choice.chunks(), order(), inPlace && !widens(choice.algorithm()));
            return compiled(choice, role, servesClass ? CallCache.classKey(count) : count, CompiledCall.NOT_A_PLAN);
        }

        private CompiledCall ofPlan(ProvedPlan plan, long chunkCount) {
            Role role = plan.role(
                    rank,
                    (inPlace || (executed == null && collective == Collective.BROADCAST)) && !widens(plan.algorithm()));
            return compiled(selector.size(shape(chunkCount), plan.algorithm(), role.chunks()), role, count, chunkCount);
        }

        private CompiledCall compiled(Choice choice, Role role, long countKey, long planChunkCount) {
            Algorithm algorithm = choice.algorithm();
            boolean widens = widens(algorithm);
            DataType workingType = widens ? Types.wideType(type) : type;
            int elementBytes = widens ? Types.wideBytes(type) : type.byteSize();

            int contributors = combines ? collective.contributors(rank, ranks(), root) : 0;
            int divisor = op.kind() == Operator.Kind.AVG ? Math.max(1, contributors) : 1;
            // Widened integers are divided as they are narrowed.
            boolean dividesInSteps = !algorithm.usesCollNet()
                    && !(widens && !halves)
                    && (collective == Collective.ALL_REDUCE || algorithm.sumsAtOwner(topology));
            ProtocolThresholds thresholds =
                    ProtocolThresholds.of(protocol, elementBytes * op.recordLength(), traffic());
            Precision precision =
                    widens ? Precision.WIDENED : halves && ranks() > 2 ? Precision.WIDE_SUMS : Precision.PLAIN;
            return new CompiledCall(
                    new CompiledCall.Key(signature, countKey, inPlace, executed == null ? 0 : executed.fingerprint()),
                    algorithm.name(),
                    program(algorithm, role, precision, choice.shortBlockBytes() > 0),
                    new CompiledCall.Cut(
                            choice.channels(),
                            choice.chunkBytes() / elementBytes,
                            planChunkCount,
                            choice.shortBlockBytes()),
                    new CompiledCall.Arithmetic(
                            combines && !op.isCustom() ? Kernel.of(workingType, op.kind()) : null,
                            dividesInSteps ? divisor : 1,
                            dividesInSteps ? 1 : divisor,
                            contributors > 0),
                    thresholds);
        }

        private boolean widens(Algorithm algorithm) {
            return shape(count).isWidenedBy(algorithm, topology);
        }

        private CallShape shape(long extentCount) {
            return CallShape.of(signature, op, extentCount, ranks(), reproducible);
        }

        private Order order() {
            return shape(count).order();
        }

        private ProtocolThresholds.Traffic traffic() {
            return switch (collective) {
                case ALL_REDUCE, REDUCE_SCATTER, REDUCE -> ProtocolThresholds.Traffic.REDUCING;
                case ALL_GATHER, ALL_TO_ALL -> ProtocolThresholds.Traffic.EXCHANGE;
                default -> ProtocolThresholds.Traffic.ONE_WAY;
            };
        }
    }
}

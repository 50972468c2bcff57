package io.jccl.internal.enqueue;

import io.jccl.api.DataType;
import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.channel.Form;
import io.jccl.internal.channel.Launch;
import io.jccl.internal.channel.Program;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.choice.Choice;
import io.jccl.internal.choice.Chooser;
import io.jccl.internal.choice.Layout;
import io.jccl.internal.choice.Problem;
import io.jccl.internal.choice.Tuning;
import io.jccl.internal.link.Handling;
import io.jccl.internal.plan.ProvedPlan;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.reduce.Types;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Turns a call's header into its {@link Launch}, and remembers the recent ones. Any thread may use it. */
public final class Planner {
    private static final int CACHED_LAUNCHES = 256;

    /** How many places a launch may have, so that the calls of one loop do not keep evicting each other. */
    private static final int CACHE_WAYS = 8;

    private static final int MOST_CACHED_PROGRAMS = 128;

    private final Topology topology;
    private final int rank;
    private final Chooser chooser;
    private final List<ProvedPlan> plans;
    private final String protocol;
    private final boolean reproducible;

    // Launches are immutable, so a race here costs no more than planning twice.
    private final @Nullable Launch[] launches = new Launch[CACHED_LAUNCHES];
    private final Map<List<Object>, Program> programs = new ConcurrentHashMap<>();

    public Planner(Layout layout, int rank, Settings settings, List<ProvedPlan> plans, Tuning tuning) {
        this.topology = layout.topology();
        this.rank = rank;
        this.chooser = new Chooser(layout, settings, tuning);
        this.plans = plans;
        this.protocol = settings.text(Setting.PROTOCOL);
        this.reproducible = settings.isOn(Setting.REPRODUCIBLE);
    }

    int rank() {
        return rank;
    }

    int ranks() {
        return topology.ranks();
    }

    /** {@code executed} is the plan that the user named, if any; the count is then that of one of its chunks. */
    public Launch launch(long signature, long count, boolean inPlace, Operator op, @Nullable ProvedPlan executed) {
        long detail = executed == null ? 0 : executed.fingerprint();
        long key = signature * 31 + count * 2 + (inPlace ? 1 : 0) + detail;
        int first = (int) ((key * 0x9E3779B97F4A7C15L) >>> 32);
        int way = 0;
        for (; way < CACHE_WAYS; way++) {
            Launch launch = launches[(first + way) & (CACHED_LAUNCHES - 1)];
            if (launch == null) {
                break;
            } else if (launch.signature() == signature
                    && launch.count() == count
                    && launch.inPlace() == inPlace
                    && launch.detail() == detail) {
                return launch;
            }
        }
        Launch launch = new Planning(signature, count, inPlace, op, executed).launch();
        launches[
                (first + (way < CACHE_WAYS ? way : ThreadLocalRandom.current().nextInt(CACHE_WAYS)))
                        & (CACHED_LAUNCHES - 1)] = launch;
        return launch;
    }

    private Program program(Algorithm algorithm, Role role) {
        // The first use of any record's equals or hashCode would add 50 ms to init.
        List<Object> key =
                List.of(algorithm, role.collective(), role.root(), role.chunks(), role.order(), role.inPlace());
        Program program = programs.get(key);
        if (program == null) {
            if (programs.size() >= MOST_CACHED_PROGRAMS) {
                programs.clear();
            }
            program = new Program(algorithm.schedule(role, topology));
            programs.put(key, program);
        }
        return program;
    }

    /** The decisions about one header. */
    private final class Planning {
        private final long signature;
        private final long count;
        private final boolean inPlace;
        private final Operator op;
        private final @Nullable ProvedPlan executed;
        private final Collective collective;
        private final DataType type;
        private final int root;
        private final boolean combines;
        private final boolean widens;
        private final int elementBytes;

        Planning(long signature, long count, boolean inPlace, Operator op, @Nullable ProvedPlan executed) {
            this.signature = signature;
            this.count = count;
            this.inPlace = inPlace;
            this.op = op;
            this.executed = executed;
            this.collective = Signature.collective(signature);
            this.type = Signature.type(signature);
            this.root = Signature.root(signature);
            this.combines = collective.reduces() && ranks() > 1;
            this.widens = combines && Types.isHalf(type) && !op.isCustom() && executed == null;
            this.elementBytes = widens ? Float.BYTES : type.byteSize();
        }

        Launch launch() {
            if (executed != null) {
                return ofPlan(executed, count);
            }
            boolean ordinary = Signature.form(signature) == Form.PLAIN && !Signature.varies(signature) && count > 0;
            for (ProvedPlan plan : ordinary ? plans : List.<ProvedPlan>of()) {
                long chunkCount = plan.chunkCount(collective.hasBlocks() ? count * ranks() : count, type);
                if (plan.ranks() == ranks()
                        && chunkCount >= 0
                        && plan.standsInFor(collective, root, op, type, order())) {
                    return ofPlan(plan, chunkCount);
                }
            }
            Choice choice = chooser.choose(problem(count));
            Role role = new Role(collective, ranks(), rank, root, choice.chunks(), order(), inPlace && !widens);
            return launch(choice, role, collective.hasBlocks(), count);
        }

        // A plan's chunks are fixed stretches of its buffers, so its windows are cut as those of blocks are.
        private Launch ofPlan(ProvedPlan plan, long chunkCount) {
            Role role =
                    plan.role(rank, (inPlace || (executed == null && collective == Collective.BROADCAST)) && !widens);
            return launch(chooser.shape(problem(chunkCount), plan.algorithm(), role.chunks()), role, true, chunkCount);
        }

        private Launch launch(Choice choice, Role role, boolean hasBlocks, long extentCount) {
            long chunkCount = choice.chunkBytes() / elementBytes;
            int contributors = combines ? collective.contributors(rank, ranks(), root) : 0;
            Handling handling = Handling.of(protocol, elementBytes * op.recordLength(), traffic());
            return new Launch(
                    signature,
                    count,
                    executed == null ? 0 : executed.fingerprint(),
                    inPlace,
                    choice.algorithm().name(),
                    program(choice.algorithm(), role),
                    choice.channels(),
                    extentCount,
                    chunkCount,
                    hasBlocks ? chunkCount : chunkCount * choice.chunks(),
                    handling,
                    handling.forHeldReceiver(),
                    hasBlocks,
                    Signature.isPaired(signature),
                    type,
                    widens,
                    op.kind() == Operator.Kind.AVG ? Math.max(1, contributors) : 1,
                    contributors > 0);
        }

        private Problem problem(long extentCount) {
            boolean paired = Signature.isPaired(signature);
            // Padding would reach a user's combiner as records, and needs a length that every rank knows.
            boolean mayPad = !paired && !(Signature.varies(signature) && op.isCustom());
            return new Problem(
                    collective,
                    extentCount * elementBytes,
                    elementBytes * op.recordLength(),
                    order(),
                    paired,
                    mayPad,
                    widens);
        }

        private Order order() {
            // Two operands have one grouping, and the built-in operations commute.
            if (!combines || op.isExact(type) || (!op.isCustom() && ranks() == 2)) {
                return Order.ANY;
            } else if (reproducible) {
                return Order.SERIAL;
            }
            return op.kind() == Operator.Kind.CUSTOM ? Order.RANKS : Order.ANY;
        }

        private Handling.Traffic traffic() {
            return switch (collective) {
                case ALL_REDUCE, REDUCE_SCATTER -> Handling.Traffic.REDUCING_EXCHANGE;
                case ALL_GATHER, ALL_TO_ALL -> Handling.Traffic.EXCHANGE;
                default -> Handling.Traffic.ONE_WAY;
            };
        }
    }
}

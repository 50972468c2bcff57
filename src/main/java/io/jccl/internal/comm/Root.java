package io.jccl.internal.comm;

import static java.util.Objects.requireNonNull;

import io.jccl.api.Communicator;
import io.jccl.internal.channel.Form;
import io.jccl.internal.choice.Layout;
import io.jccl.internal.choice.Tuning;
import io.jccl.internal.engine.Network;
import io.jccl.internal.enqueue.Blocking;
import io.jccl.internal.log.Log;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.trace.TraceFile;
import io.jccl.internal.trace.Tracer;
import io.jccl.internal.transport.Transport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The library's own communicator over all ranks of a transport. It needs no set-up, so every init can use it to learn
 * the job's layout and make the program's communicator.
 */
public final class Root {
    private static final int MOST_AUTO_WORKERS = 4;

    private final long startMicros = TraceFile.nowMicros();
    private final Member member;

    public Root(Network network, Owner owner) {
        List<String> oneHost = Collections.nCopies(network.transport().size(), "");
        member = new Family(
                        network,
                        network.transport(),
                        owner,
                        Settings.defaults(),
                        Guidance.NONE,
                        null,
                        oneHost,
                        Neighbourhood.NONE,
                        1,
                        1)
                .join(network.firstAddresses());
    }

    /** Collective. {@code transport} is the network's own, or another binding to it. */
    public synchronized Communicator open(Settings settings, Transport transport) {
        if (!settings.isDefault(Setting.TRACE)) {
            TraceFile.checkWritable(Path.of(settings.text(Setting.TRACE)));
        }
        Guidance guidance = Guidance.load(settings);
        Blocking calls = member.blocking(Form.INIT);
        List<Card> cards = new ArrayList<>();
        for (byte[] card : new ByteCalls(member, calls, calls)
                .allGather(Card.ofThisRank(settings, guidance, member.size(), startMicros)
                        .toBytes())) {
            cards.add(Card.fromBytes(card));
        }
        Card.checkAgreement(cards);
        Neighbourhood neighbourhood =
                settings.isOn(Setting.SHM) ? Neighbourhood.meet(cards, member.rank(), calls) : Neighbourhood.NONE;

        List<String> hosts = new ArrayList<>();
        Map<String, List<Cores>> coresByMachine = new HashMap<>();
        for (Card card : cards) {
            hosts.add(card.host());
            coresByMachine
                    .computeIfAbsent(card.cores().machine(), _ -> new ArrayList<>())
                    .add(card.cores());
        }
        double worstRanksPerCore = 1;
        for (List<Cores> machine : coresByMachine.values()) {
            for (Cores cores : machine) {
                worstRanksPerCore = Math.max(worstRanksPerCore, cores.ranksPerCore(machine));
            }
        }
        Cores own = cards.get(member.rank()).cores();
        double ranksPerCore = own.ranksPerCore(requireNonNull(coresByMachine.get(own.machine())));
        int workers = settings.isDefault(Setting.WORKERS)
                ? Math.clamp((long) (1 / ranksPerCore), 1, MOST_AUTO_WORKERS)
                : settings.number(Setting.WORKERS);

        Network network = member.family().network();
        network.proxy().setCrowded(ranksPerCore > 1);
        Family family = new Family(
                network,
                transport,
                member.family().owner(),
                settings,
                guidance,
                tracer(settings, cards),
                hosts,
                neighbourhood,
                worstRanksPerCore,
                workers);
        Member world = requireNonNull(member.split(Form.INIT, 0, 0, family));
        if (world.rank() == 0
                && !guidance.tuning().rules().isEmpty()
                && !guidance.tuning().fits(world.layout())) {
            Log.warn("the tuning file " + settings.text(Setting.TUNING) + " was tuned for another layout, "
                    + guidance.tuning().describeLayout() + "; this job has "
                    + Tuning.of(world.layout(), Map.of()).describeLayout()
                    + ". Only communicators of that layout use it; run jccl tune on this one");
        }
        return new JcclCommunicator(world);
    }

    /** For the library's own tools. */
    public static Layout layoutOf(Communicator communicator) {
        return ((JcclCommunicator) communicator).member().layout();
    }

    public void close() {
        member.engine().close("exited");
    }

    private @Nullable Tracer tracer(Settings settings, List<Card> cards) {
        if (settings.isDefault(Setting.TRACE)) {
            return null;
        }
        TraceFile file = new TraceFile(
                Path.of(settings.text(Setting.TRACE)), cards.getFirst().startMicros());
        return new Tracer(file, member.rank(), cards.get(member.rank()).host());
    }
}

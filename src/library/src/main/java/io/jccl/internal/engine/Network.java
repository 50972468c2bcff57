package io.jccl.internal.engine;

import io.jccl.api.JcclException;
import io.jccl.internal.concurrent.Durations;
import io.jccl.internal.concurrent.IdleStrategy;
import io.jccl.internal.connection.mesh.Address;
import io.jccl.internal.connection.mesh.Connections;
import io.jccl.internal.operation.Failure;
import io.jccl.internal.profile.RankProfile;
import io.jccl.internal.proxy.Agent;
import io.jccl.internal.proxy.Proxy;
import io.jccl.internal.transport.Transport;
import io.jccl.internal.watchdog.ControlPlane;
import io.jccl.internal.watchdog.DeadlockDetector;
import io.jccl.internal.watchdog.RankWaits;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the communicators over one transport share: the control plane, and the transport's tags. */
public final class Network extends Agent implements DeadlockDetector.Communicators, ControlPlane.Owner {
    private final Transport transport;
    private final Proxy proxy;
    private final ControlPlane controlPlane;
    private final PendingMemory pendingMemory = new PendingMemory();

    /** Each communicator takes one range of {@link Connections#TAGS} tags. The ranges follow the control plane's tag. */
    private final BitSet takenTagRanges = new BitSet();

    private final Set<Engine> engines = new LinkedHashSet<>();
    private final Map<Long, Engine> closedEnginesBySerial = new ConcurrentHashMap<>();

    /** The closed communicators that {@link #reclaim} must look at: they have closed, or had a control message, since it last did. */
    private final Set<Engine> closedEnginesWithNews = ConcurrentHashMap.newKeySet();

    private final Drains drains;
    private final DeadlockDetector deadlocks;
    private long serials;
    private volatile @Nullable RankProfile profile;
    private volatile @Nullable Failure lateFailure;
    private boolean closed;

    /** {@code listensAfterClose} promises that every rank keeps reading control messages until all ranks have closed all communicators. */
    public Network(Transport transport, Proxy proxy, boolean listensAfterClose) {
        this.transport = transport;
        this.proxy = proxy;
        this.controlPlane = new ControlPlane(transport, listensAfterClose, this);
        this.drains = new Drains(transport, controlPlane);
        this.deadlocks = new DeadlockDetector(controlPlane, this, transport.rank(), transport.size());
        proxy.add(this);
    }

    public Transport transport() {
        return transport;
    }

    public Proxy proxy() {
        return proxy;
    }

    ControlPlane controlPlane() {
        return controlPlane;
    }

    public DeadlockDetector deadlocks() {
        return deadlocks;
    }

    synchronized RankProfile profile() {
        RankProfile made = profile;
        if (made == null) {
            made = new RankProfile(transport.rank(), transport.size(), controlPlane::sendProfilePart);
            profile = made;
        }
        return made;
    }

    /** On rank 0 of a job that is profiled, prints the table. It waits briefly for the parts that have not come. */
    public void printProfile(long limitNanos) {
        RankProfile own = profile;
        if (own != null) {
            proxy.await(
                    null,
                    () -> {
                        controlPlane.poll();
                        takeProfileParts(own);
                        return own.isComplete();
                    },
                    limitNanos);
            own.print();
            profile = null;
        }
    }

    private void takeProfileParts(RankProfile own) {
        for (ByteBuffer part = controlPlane.profileParts.poll();
                part != null;
                part = controlPlane.profileParts.poll()) {
            own.onMessage(part);
        }
    }

    PendingMemory pendingMemory() {
        return pendingMemory;
    }

    @Override
    public RankWaits waits() {
        RankWaits waits = new RankWaits();
        engines().forEach(engine -> engine.addWaits(waits));
        return waits;
    }

    /** Describes the calls that this rank is waiting in, for a thread that is not one of the waiters. Empty if there are none. */
    public String describeWaits() {
        RankWaits waits = new RankWaits();
        for (Engine engine : engines()) {
            // A waiter holds its engine's lock for each poll, so try again;
            // but not for ever, as a user's op may never release it.
            long startNanos = System.nanoTime();
            while (!engine.addWaits(waits) && System.nanoTime() - startNanos < Durations.DESCRIBE_LOCK_NANOS) {
                IdleStrategy.SHARED_CORE.idle(0);
            }
        }
        return waits.describe();
    }

    @Override
    public void raiseBudget(long serial, BitSet ranks) {
        engines().forEach(engine -> engine.raiseBudget(serial, ranks));
    }

    @Override
    public void failWaits(Failure deadlock) {
        engines().forEach(engine -> engine.failIfBusy(deadlock));
    }

    /** Frees the tags and memory of the communicators that every rank has closed. */
    public void reclaim() {
        if (!closedEnginesBySerial.isEmpty()) {
            controlPlane.poll();
        }
        for (Engine engine : List.copyOf(closedEnginesWithNews)) {
            closedEnginesWithNews.remove(engine);
            engine.tick(System.nanoTime());
        }
        drains.progress(System.nanoTime(), true);
    }

    Drains drains() {
        return drains;
    }

    @Override
    public void onSending() {
        proxy.activate(this);
    }

    @Override
    public void onMail(long serial) {
        Engine closedEngine = closedEnginesBySerial.get(serial);
        if (closedEngine != null) {
            closedEnginesWithNews.add(closedEngine);
        }
    }

    void noteClosed(Engine engine) {
        closedEnginesBySerial.put(engine.serial(), engine);
        closedEnginesWithNews.add(engine);
    }

    /** The addresses of the first communicator, which every rank knows without asking. */
    public List<Address> firstAddresses() {
        Address own = reserve();
        List<Address> addresses = new ArrayList<>();
        for (int rank = 0; rank < transport.size(); rank++) {
            addresses.add(new Address(rank, own.serial(), own.firstTag()));
        }
        return addresses;
    }

    /** This rank's address in a communicator that is about to be made. */
    public synchronized Address reserve() {
        int range = takenTagRanges.nextClearBit(0);
        long firstTag = ControlPlane.TAG + 1 + (long) range * Connections.TAGS;
        if (firstTag + Connections.TAGS - 1 > transport.maxTag()) {
            throw new JcclException(
                    "this MPI's tags allow " + range + " communicators at once, and all are in use; close "
                            + "those that are done with, on every rank. One that broke keeps its tags");
        }
        takenTagRanges.set(range);
        controlPlane.openInbox(++serials);
        return new Address(transport.rank(), serials, (int) firstTag);
    }

    /** Frees a communicator's tags for the next, unless a stray message could still arrive on them and be taken for that one's. */
    public synchronized void release(Address own, boolean tagsAreClean) {
        controlPlane.closeInbox(own.serial());
        if (tagsAreClean) {
            takenTagRanges.clear((own.firstTag() - ControlPlane.TAG - 1) / Connections.TAGS);
        }
    }

    /** The communicators that are open, or closed and waiting for their peers to be. */
    public synchronized List<Engine> engines() {
        return List.copyOf(engines);
    }

    /**
     * The first mistake that came to light only after its communicator's {@code close()} had returned, such as two ranks that
     * each broadcast as the root. No call is left to throw it, so it must fail the job.
     */
    public @Nullable Failure lateFailure() {
        return lateFailure;
    }

    synchronized void noteLateFailure(Failure failure) {
        lateFailure = lateFailure == null ? failure : lateFailure;
    }

    /** Whether a closed communicator still has buffered messages to deliver. */
    public boolean isDelivering() {
        return engines().stream().anyMatch(Engine::isDelivering);
    }

    /** Whether a control message has yet to leave. */
    @Override
    public boolean isBusy() {
        return controlPlane.isSending();
    }

    @Override
    public boolean progress() {
        if (controlPlane.isSending()) {
            controlPlane.poll();
        }
        return false;
    }

    @Override
    public boolean tick(long nowNanos) {
        deadlocks.tick(nowNanos);
        RankProfile own = profile;
        if (own != null) {
            takeProfileParts(own);
        }
        return drains.progress(nowNanos, false);
    }

    /**
     * Cancels all of the library's MPI requests, once no communicator is open, so that MPI may be finalised. Returns true if every one has ended cleanly on
     * every rank, so that nothing more can come.
     */
    public synchronized boolean pause() {
        for (Engine engine : engines) {
            drains.add(engine.leftovers(), false);
        }
        drains.giveUp();
        if (!closed && takenTagRanges.isEmpty()) {
            closed = true;
            proxy.remove(this);
            controlPlane.close();

        } else if (!closed) {
            controlPlane.pause();
        }
        return closed;
    }

    synchronized void add(Engine engine) {
        engines.add(engine);
        proxy.add(engine);
    }

    synchronized void remove(Engine engine) {
        engines.remove(engine);
        closedEnginesBySerial.remove(engine.serial());
        closedEnginesWithNews.remove(engine);
        proxy.remove(engine);
    }
}

package io.jccl.launched;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.Jccl;
import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.ReduceOp;
import io.jccl.api.SendMode;
import io.jccl.api.Span;
import io.jccl.api.StallException;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** A program for {@code mpirun} that ends in the way that its arguments name. */
public final class Endings {
    /** The JDK runs hooks in an order of its own, so some of these come before jccl's and some after. */
    private static final int HOOKS = 8;

    private Endings() {}

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "hooks" -> communicateInHooks(arguments[1]);
            case "signal" -> finishTheStep();
            case "init in hook" -> addHook(Endings::sum);
            case "sum" -> sum();
            case "class loader" -> runInClosedLoader();
            case "crash" -> outliveRank0(Boolean.parseBoolean(arguments[1]));
            case "unawaited" -> Jccl.init().async().allReduce(Span.of(new int[3]), ReduceOp.SUM);
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    private static void sum() {
        try (Communicator world = Jccl.init()) {
            System.out.println("sum " + world.allReduce(1, ReduceOp.SUM));
        }
    }

    /** No hook closes the world, and idle threads outlive them all. */
    private static void communicateInHooks(String exit) throws InterruptedException {
        Communicator world = Jccl.init();
        for (int i = 0; i < HOOKS; i++) {
            Communicator own = world.duplicate();
            Duration delay = Duration.ofMillis(50L * i);
            addHook(() -> {
                LockSupport.parkNanos(delay.toNanos());
                System.out.println("sum " + own.allReduce(1, ReduceOp.SUM));
                own.close();
            });
            addHook(Endings::startIdleThreadLate);
        }
        addHook(() -> Executors.newSingleThreadExecutor().execute(() -> {}));
        if (!exit.equals("return")) {
            Executors.newSingleThreadExecutor().execute(() -> {});
            (exit.equals("virtual") ? Thread.ofVirtual() : Thread.ofPlatform())
                    .start(() -> System.exit(0))
                    .join();
        }
    }

    /** As if the hook lost its core between making a thread and starting it. */
    private static void startIdleThreadLate() {
        Thread idle = new Thread(() -> new Semaphore(0).acquireUninterruptibly());
        long startNanos = System.nanoTime();
        while (System.nanoTime() - startNanos < Duration.ofMillis(30).toNanos()) {
            Thread.onSpinWait();
        }
        idle.start();
    }

    private static void finishTheStep() {
        AtomicBoolean stopping = new AtomicBoolean();
        Thread main = Thread.currentThread();
        addHook(() -> {
            stopping.set(true);
            io.jccl.internal.concurrent.Threads.join(main);
        });
        try (Communicator world = Jccl.init()) {
            System.out.println("pid " + ProcessHandle.current().pid());
            while (world.allReduce(stopping.get() ? 1 : 0, ReduceOp.MIN) == 0) {
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
            System.out.println("sum " + world.allReduce(1, ReduceOp.SUM));
        }
    }

    private static void runInClosedLoader() throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            loader.loadClass(Endings.class.getName())
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) new String[] {"sum"});
        }
    }

    private static void outliveRank0(boolean notices) {
        Communicator world = Jccl.init(notices ? Config.defaults().with("timeout", "2s") : Config.defaults());
        Communicator other = world.duplicate();
        if (world.rank() == 0) {
            Runtime.getRuntime().halt(9);
        } else if (notices) {
            other.send(Span.of(new int[1 << 18]), 0, 0, SendMode.BUFFERED);
            assertThatThrownBy(world::barrier).isInstanceOf(StallException.class);
        }
        System.out.println("returning");
    }

    private static void addHook(Runnable hook) {
        Runtime.getRuntime().addShutdownHook(new Thread(hook));
    }
}

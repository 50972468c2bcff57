package io.jccl.mpicore;

/** Tells the user what to do when a program that was compiled against the other package {@code mpi} fails to link. */
public final class WrongDialect implements Thread.UncaughtExceptionHandler {
    public static final String USE_MPJ = "this program seems to be written for mpiJava 1.2 or MPJ Express. "
            + "Start it with jccl run-mpj, or depend on jccl-mpj.";
    public static final String USE_MPI = "this program seems to be written for Open MPI's mpi.jar. "
            + "Start it with jccl run-mpi, or depend on jccl-mpi.";

    private final Thread.UncaughtExceptionHandler previous;
    private final String advice;

    private WrongDialect(Thread.UncaughtExceptionHandler previous, String advice) {
        this.previous = previous;
        this.advice = advice;
    }

    /** Watches the current thread. It must be called before jccl starts, whose own handler calls this one and then ends the job. */
    public static void watch(String advice) {
        Thread thread = Thread.currentThread();
        thread.setUncaughtExceptionHandler(new WrongDialect(thread.getUncaughtExceptionHandler(), advice));
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        previous.uncaughtException(thread, thrown);
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if ((cause instanceof IncompatibleClassChangeError || cause instanceof NoClassDefFoundError)
                    && String.valueOf(cause.getMessage()).matches("(.*[ '])?mpi[./][A-Z].*")) {
                System.err.println("jccl: " + advice);
                return;
            }
        }
    }
}

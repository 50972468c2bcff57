package io.jccl.internal.tuning;

/**
 * The network between hosts, as the cost model sees it. Each host has one link, which all its ranks share.
 *
 * @param delayNanos one hop: from the start of a send until its receiver can act on it, less its time on the link
 * @param bytesPerNano what a link carries each way
 * @param messageNanos how long a short message holds a link
 * @param overlap 1 where a message costs the greater of its fixed time and its bytes' time, as on a network card; 0 where it
 *     costs their sum, as when the processor does both
 */
public record Fabric(double delayNanos, double bytesPerNano, double messageNanos, double overlap) {
    /** How long so many messages, with so many bytes in all, hold a link. */
    public double linkNanos(double messages, double bytes) {
        double fixedNanos = messages * messageNanos;
        double bytesNanos = bytes / bytesPerNano;
        return Math.max(fixedNanos, bytesNanos) + (1 - overlap) * Math.min(fixedNanos, bytesNanos);
    }

    /** Whether the network hides the time of code that the JIT has yet to compile, so that a measurement needs few calls. */
    public boolean isSlow() {
        return delayNanos >= 500_000 || bytesPerNano <= 0.05;
    }
}

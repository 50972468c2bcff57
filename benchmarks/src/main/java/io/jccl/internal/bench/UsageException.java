package io.jccl.internal.bench;

/** A mistake on the command line. Every rank throws it at the same point, so they can all end in good order. */
final class UsageException extends RuntimeException {
    UsageException(String message) {
        super(message);
    }
}

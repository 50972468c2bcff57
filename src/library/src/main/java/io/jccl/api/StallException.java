package io.jccl.api;

/**
 * The program waited for as long as the {@code timeout} setting allows, with nothing moving on the communicator; or all ranks
 * wait for each other, and no thread could end that. The communicator is broken.
 */
public final class StallException extends JcclException {
    private static final long serialVersionUID = 1;

    /** Makes one with this message. */
    public StallException(String message) {
        super(message);
    }

    /** Makes one that blames these ranks, in ascending order. */
    public StallException(String message, int[] ranks) {
        super(message, null, ranks);
    }
}

package io.jccl.internal.operation;

/**
 * The name that a program gave its operations, with {@code named}. Ranks compare the hash, which is 0 only for
 * {@link #NONE}.
 *
 * @param codec the number of the built-in codec that encoded the payload, or 0. A message carries it in its envelope
 * @param exactTypes whether a receive refuses every type but its own, even bytes
 */
public record Label(String text, long hash, byte codec, boolean exactTypes) {
    public static final Label NONE = new Label("", 0, (byte) 0, false);

    public static Label of(String text) {
        long hash = 0xCBF29CE484222325L;
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x100000001B3L;
        }
        return text.isEmpty() ? NONE : new Label(text, hash | 1, (byte) 0, false);
    }

    public Label withExactTypes(boolean exact) {
        return new Label(text, hash, codec, exact);
    }

    /** The text to append to an operation's description; empty if there is no label. */
    public static String suffix(String text) {
        return text.isEmpty() ? "" : " named \"" + text + "\"";
    }
}

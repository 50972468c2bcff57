package io.jccl.internal.channel;

import io.jccl.internal.connection.Header;

/** A peer's header was not the one expected. Nothing of its message has been used. */
public final class HeaderMismatch extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final int peer;
    public final transient Header theirs;
    public final long expectedCount;

    /** How near the peer's call came: it differs only in the count, or only in the count and the hashed details. */
    public final boolean onlyCountDiffers;

    public final boolean isSameKind;

    HeaderMismatch(int peer, Header theirs, Header expected) {
        super(null, null, false, false);
        this.peer = peer;
        this.theirs = theirs;
        this.expectedCount = expected.count();
        this.isSameKind = theirs.stamp() == expected.stamp() && theirs.what() == expected.what();
        this.onlyCountDiffers = isSameKind && theirs.detail() == expected.detail();
    }
}

package io.jccl.internal.engine;

import io.jccl.internal.channel.Call;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.operation.Operation;
import io.jccl.internal.p2p.Message;
import io.jccl.internal.p2p.Receive;

/** What the profile and the Flight Recorder call an operation: the method that the program called. */
final class CallNames {
    static final String GROUP = "group";
    static final String SEND_RECV = "sendRecv";

    private CallNames() {}

    static String of(Operation<?> operation) {
        if (operation instanceof Call call) {
            return Signature.method(call.compiled().signature);
        } else if (((Message) operation).isPrivate()) {
            return "(jccl's own messages)";
        }
        return operation instanceof Receive receive ? (receive.isProbe() ? "probe" : "recv") : "send";
    }
}

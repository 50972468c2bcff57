package io.jccl.internal.proxy;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import java.util.Objects;
import io.jccl.api.Request;

/** Waiting on several requests. */
public final class Requests {
    private Requests() {}

    public static List<? extends @Nullable Request> listOf(@Nullable Request[] requests) {
        return Arrays.asList(requests);
    }

    public static void awaitAll(List<? extends @Nullable Request> requests) {
        requests.stream().filter(Objects::nonNull).forEach(Request::await);
    }

    public static int awaitAny(List<? extends @Nullable Request> requests) {
        while (requests.stream().anyMatch(Objects::nonNull)) {
            for (int i = 0; i < requests.size(); i++) {
                Request request = requests.get(i);
                if (request != null && request.test()) {
                    return i;
                }
            }
        }
        return -1;
    }
}

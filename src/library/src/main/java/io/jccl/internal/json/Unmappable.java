package io.jccl.internal.json;

import com.fasterxml.jackson.core.JsonStreamContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a part of a value cannot be written or read. The message continues a sentence whose subject is the part's path. */
final class Unmappable extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_PATH_STEPS = 16;

    Unmappable(String reason) {
        this(reason, null);
    }

    Unmappable(String reason, @Nullable Throwable cause) {
        super(reason, cause, false, false);
    }

    /**
     * Prefixes the failure with the part's path, such as {@code Batch.particles[3].place}. {@code pending} means that
     * the part is an element that has not been started yet.
     */
    static Unmappable at(DeclaredType root, JsonStreamContext innermost, boolean pending, Exception failure) {
        Deque<String> steps = new ArrayDeque<>();
        for (JsonStreamContext context = innermost; context != null; context = context.getParent()) {
            String name = context.getCurrentName();
            if (context.inArray()) {
                steps.push("["
                        + (pending && steps.isEmpty() && context.equals(innermost)
                                ? context.getEntryCount()
                                : context.getCurrentIndex())
                        + "]");
            } else if (name != null && !name.startsWith(DeclaredType.TAG_PREFIX)) {
                steps.push("." + name);
            }
        }
        List<String> shown = steps.stream().limit(MAX_PATH_STEPS).toList();
        String path = root.raw.getSimpleName() + String.join("", shown) + (shown.size() < steps.size() ? "..." : "");
        return failure instanceof Unmappable
                ? new Unmappable(path + " " + failure.getMessage(), failure.getCause())
                : new Unmappable(path + " fails with " + failure, failure);
    }
}

package io.jccl.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;

/** Jackson's parser and generator, set up in whichever version the program has. */
final class JsonFactories {
    private static final JsonFactory SHARED = create();

    private JsonFactories() {}

    static JsonFactory shared() {
        return SHARED;
    }

    private static JsonFactory create() {
        JsonFactory factory = JsonFactory.builder()
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .build();
        try {
            factory.setStreamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build());
            return factory.setStreamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build());
        } catch (LinkageError older) {
            // Jackson has had limits on reading since 2.15,
            // and on writing since 2.16. Before that there are none to lift.
            return factory;
        }
    }
}

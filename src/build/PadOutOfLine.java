import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Pads each method that is marked {@code OutOfLine} with dead code, until HotSpot will not inline it. */
final class PadOutOfLine {
    private static final String ANNOTATION = "Lio/jccl/internal/jit/OutOfLine;";

    /** HotSpot's {@code FreqInlineSize}. */
    private static final int MAX_INLINED_BYTES = 325;

    private PadOutOfLine() {}

    static void apply(ClassFile format, Path file) throws IOException {
        ClassModel model = format.parse(file);
        if (model.methods().stream().anyMatch(PadOutOfLine::needsPadding)) {
            CodeTransform pad = CodeTransform.endHandler(code -> {
                for (int i = 0; i < MAX_INLINED_BYTES; i++) {
                    code.nop();
                }
                code.athrow();
            });
            Files.write(
                    file,
                    format.transformClass(
                            model, ClassTransform.transformingMethodBodies(PadOutOfLine::needsPadding, pad)));
        }
    }

    private static boolean needsPadding(MethodModel method) {
        return method.findAttribute(Attributes.runtimeInvisibleAnnotations()).stream()
                        .flatMap(attribute -> attribute.annotations().stream())
                        .anyMatch(annotation -> annotation.className().equalsString(ANNOTATION))
                && method.findAttribute(Attributes.code()).orElseThrow().codeLength() <= MAX_INLINED_BYTES;
    }
}

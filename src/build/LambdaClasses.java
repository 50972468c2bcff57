import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.constant.ConstantDescs.CD_Character;
import static java.lang.constant.ConstantDescs.CD_Number;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_char;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.io.IOException;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns each lambda and method reference into a class file. The JVM would otherwise generate that class at first use,
 * which takes several times as long as loading it.
 *
 * <p>The new class holds the captured values, and passes them and its arguments to a bridge. That is a static method of
 * the lambda's host, where private methods are in reach.
 */
final class LambdaClasses {
    private static final String BODY_PREFIX = "lambda$";
    private static final String FACTORY = "of";
    private static final String SINGLETON = "INSTANCE";

    private final ClassModel host;
    private final InvokeDynamicInstruction site;
    private final ClassDesc self;
    private final String bridge;

    /** From the captured values to the interface. */
    private final MethodTypeDesc factory;

    /** The interface's method, erased. */
    private final MethodTypeDesc method;

    private LambdaClasses(ClassModel host, InvokeDynamicInstruction site, int number) {
        this.host = host;
        this.site = site;
        this.self = host.thisClass().asSymbol().nested("Lambda" + number);
        this.bridge = "bridge$" + number;
        this.factory = site.typeSymbol();
        this.method = (MethodTypeDesc) site.bootstrapArgs().getFirst();
    }

    static void apply(ClassFile format, Path classes, Path file) throws IOException {
        ClassModel host = format.parse(file);
        List<LambdaClasses> lambdas = new ArrayList<>();
        ClassTransform callFactories = ClassTransform.transformingMethodBodies((code, element) -> {
            if (element instanceof InvokeDynamicInstruction site
                    && site.bootstrapMethod().methodName().equals("metafactory")) {
                lambdas.add(new LambdaClasses(host, site, lambdas.size()));
                // The same length, because type annotations hold offsets into the code.
                code.invokestatic(lambdas.getLast().self, FACTORY, site.typeSymbol())
                        .nop()
                        .nop();
            } else if (element instanceof InvokeDynamicInstruction site
                    && site.bootstrapMethod().methodName().equals("altMetafactory")) {
                throw new IllegalStateException(file + " has a lambda of several interfaces; write it as a class");
            } else {
                code.with(element);
            }
        });
        byte[] rewritten = format.transformClass(
                host,
                callFactories
                        .andThen(LambdaClasses::renameBodies)
                        .andThen(ClassTransform.endHandler(type -> lambdas.forEach(lambda -> lambda.addBridge(type)))));
        for (LambdaClasses lambda : lambdas) {
            Path folder = classes.resolve(lambda.self.packageName().replace('.', '/'));
            format.buildTo(folder.resolve(lambda.self.displayName() + ".class"), lambda.self, lambda::writeClass);
        }
        if (!lambdas.isEmpty()) {
            Files.write(file, rewritten);
        }
    }

    private static void renameBodies(ClassBuilder type, ClassElement element) {
        if (element instanceof MethodModel body
                && body.methodName().stringValue().startsWith(BODY_PREFIX)) {
            type.withMethod(
                    renamed(body.methodName().stringValue()),
                    body.methodTypeSymbol(),
                    body.flags().flagsMask(),
                    body::forEach);
        } else {
            type.with(element);
        }
    }

    /** Tools such as ArchUnit skip a method with javac's name for a lambda's body, once no lambda leads to it. */
    private static String renamed(String method) {
        return method.startsWith(BODY_PREFIX) ? "$" + method : method;
    }

    private void writeClass(ClassBuilder type) {
        List<ClassDesc> captured = factory.parameterList();
        MethodTypeDesc constructor = factory.changeReturnType(CD_void);
        type.withFlags(ACC_FINAL | ACC_SYNTHETIC).withInterfaceSymbols(factory.returnType());
        type.withMethodBody(INIT_NAME, constructor, ACC_PRIVATE, code -> {
            code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
            for (int i = 0; i < captured.size(); i++) {
                load(code.aload(0), constructor, i).putfield(self, "captured" + i, captured.get(i));
            }
            code.return_();
        });
        for (int i = 0; i < captured.size(); i++) {
            type.withField("captured" + i, captured.get(i), ACC_PRIVATE | ACC_FINAL);
        }
        if (captured.isEmpty()) {
            type.withField(SINGLETON, self, ACC_PRIVATE | ACC_STATIC | ACC_FINAL);
            type.withMethodBody(
                    CLASS_INIT_NAME,
                    MTD_void,
                    ACC_STATIC,
                    code -> code.new_(self)
                            .dup()
                            .invokespecial(self, INIT_NAME, constructor)
                            .putstatic(self, SINGLETON, self)
                            .return_());
            type.withMethodBody(
                    FACTORY,
                    factory,
                    ACC_STATIC,
                    code -> code.getstatic(self, SINGLETON, self).areturn());
        } else {
            type.withMethodBody(
                    FACTORY,
                    factory,
                    ACC_STATIC,
                    code -> loadAll(code.new_(self).dup(), factory)
                            .invokespecial(self, INIT_NAME, constructor)
                            .areturn());
        }
        type.withMethodBody(site.name().stringValue(), method, ACC_PUBLIC, code -> {
            for (int i = 0; i < captured.size(); i++) {
                code.aload(0).getfield(self, "captured" + i, captured.get(i));
            }
            loadAll(code, method)
                    .invokestatic(host.thisClass().asSymbol(), bridge, bridgeType(), isHostAnInterface())
                    .return_(TypeKind.from(method.returnType()));
        });
    }

    private void addBridge(ClassBuilder type) {
        DirectMethodHandleDesc target =
                (DirectMethodHandleDesc) site.bootstrapArgs().get(1);
        MethodTypeDesc unerased = (MethodTypeDesc) site.bootstrapArgs().get(2);
        MethodTypeDesc given = unerased.insertParameterTypes(0, factory.parameterArray());
        MethodTypeDesc wanted = target.invocationType();
        int flags = ACC_STATIC | ACC_SYNTHETIC | (isHostAnInterface() ? ACC_PUBLIC : 0);
        type.withMethodBody(bridge, bridgeType(), flags, code -> {
            if (target.kind() == DirectMethodHandleDesc.Kind.CONSTRUCTOR) {
                code.new_(target.owner()).dup();
            }
            for (int i = 0; i < given.parameterCount(); i++) {
                convert(load(code, bridgeType(), i), bridgeType().parameterType(i), given.parameterType(i));
                convert(code, given.parameterType(i), wanted.parameterType(i));
            }
            Opcode invocation = switch (target.kind()) {
                case STATIC, INTERFACE_STATIC -> Opcode.INVOKESTATIC;
                case VIRTUAL -> Opcode.INVOKEVIRTUAL;
                case INTERFACE_VIRTUAL -> Opcode.INVOKEINTERFACE;
                default -> Opcode.INVOKESPECIAL;
            };
            code.invoke(
                    invocation,
                    target.owner(),
                    renamed(target.methodName()),
                    MethodTypeDesc.ofDescriptor(target.lookupDescriptor()),
                    target.isOwnerInterface());
            // A result that nobody wants may stay on the stack.
            if (!method.returnType().equals(CD_void)) {
                convert(code, wanted.returnType(), unerased.returnType());
            }
            code.return_(TypeKind.from(method.returnType()));
        });
    }

    private MethodTypeDesc bridgeType() {
        return method.insertParameterTypes(0, factory.parameterArray());
    }

    private boolean isHostAnInterface() {
        return (host.flags().flagsMask() & ClassFile.ACC_INTERFACE) != 0;
    }

    private static CodeBuilder load(CodeBuilder code, MethodTypeDesc type, int parameter) {
        return code.loadLocal(TypeKind.from(type.parameterType(parameter)), code.parameterSlot(parameter));
    }

    private static CodeBuilder loadAll(CodeBuilder code, MethodTypeDesc type) {
        for (int i = 0; i < type.parameterCount(); i++) {
            load(code, type, i);
        }
        return code;
    }

    /** Widens, boxes, unboxes or casts the top of the stack. */
    private static void convert(CodeBuilder code, ClassDesc from, ClassDesc to) {
        if (from.isPrimitive() && to.isPrimitive()) {
            code.conversion(TypeKind.from(from), TypeKind.from(to));
        } else if (from.isPrimitive()) {
            code.invokestatic(boxOf(from), "valueOf", MethodTypeDesc.of(boxOf(from), from));
        } else if (to.isPrimitive()) {
            ClassDesc held = from.equals(CD_Character) ? CD_char : to;
            ClassDesc box = held.equals(CD_char) || held.equals(CD_boolean) ? boxOf(held) : CD_Number;
            code.checkcast(box).invokevirtual(box, held.displayName() + "Value", MethodTypeDesc.of(held));
            convert(code, held, to);
        } else if (!from.equals(to) && !to.equals(CD_Object)) {
            code.checkcast(to);
        }
    }

    private static ClassDesc boxOf(ClassDesc primitive) {
        return MethodType.methodType(Class.forPrimitiveName(primitive.displayName()))
                .wrap()
                .returnType()
                .describeConstable()
                .orElseThrow();
    }
}

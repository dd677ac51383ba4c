package cluster;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.utility.OpenedClassReader;

/** Binds every socket to loopback. The shuffle and the application master have no setting for that. */
public final class LoopbackAgent implements ClassFileTransformer {
  private static final String BIND = "bind(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;I)V";
  private static final int ADDRESS_PARAMETER = 2;

  public static void premain(String arguments, Instrumentation instrumentation) {
    instrumentation.addTransformer(new LoopbackAgent());
  }

  @Override
  public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    if (!"sun/nio/ch/Net".equals(name)) return null;
    // The reader refuses class files newer than itself, though nothing here depends on the version.
    byte[] java17 = bytes.clone();
    java17[7] = Opcodes.V17;
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(java17).accept(new Rebinder(writer), 0);
    return writer.toByteArray();
  }

  private static final class Rebinder extends ClassVisitor {
    Rebinder(ClassVisitor next) {
      super(OpenedClassReader.ASM_API, next);
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] exceptions) {
      MethodVisitor method = super.visitMethod(access, name, type, signature, exceptions);
      if (!BIND.equals(name + type)) return method;
      return new MethodVisitor(api, method) {
        @Override
        public void visitCode() {
          super.visitCode();
          visitMethodInsn(
              Opcodes.INVOKESTATIC, "java/net/InetAddress", "getLoopbackAddress", "()Ljava/net/InetAddress;", false);
          visitVarInsn(Opcodes.ASTORE, ADDRESS_PARAMETER);
        }
      };
    }
  }
}

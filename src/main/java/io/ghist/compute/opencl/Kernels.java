package io.ghist.compute.opencl;

import static java.util.Objects.requireNonNull;

import io.ghist.support.GHistException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/** Builds the kernels on first use and launches them. Only the build whose turn it is may call. */
final class Kernels {
  /**
   * Files of {@code kernels/} that compile together, and their build options.
   *
   * @param groupSize the work-items per group, or 0 for the context's usual number
   * @param standard the version of OpenCL C, as {@code -cl-std} takes it
   * @param preamble source text that goes before the files
   */
  record Program(
      List<String> files, String options, int groupSize, String standard, String preamble) {
    Program(List<String> files, String options) {
      this(files, options, 0, BASE_STANDARD, "");
    }
  }

  /** A kernel argument that asks for local memory. */
  record Local(int bytes) {}

  private record Entry(Program program, String name) {}

  /** The version of OpenCL C that every device has. */
  static final String BASE_STANDARD = "CL1.2";

  private final cl_context context;
  private final cl_command_queue queue;
  private final cl_device_id device;
  private final int groupSize;
  private final Map<Program, cl_program> programs = new HashMap<>();
  private final Map<Entry, cl_kernel> kernels = new HashMap<>();

  Kernels(cl_context context, cl_command_queue queue, cl_device_id device, int groupSize) {
    this.context = context;
    this.queue = queue;
    this.device = device;
    this.groupSize = groupSize;
  }

  /** Queues width x height work-groups. Arguments are ClBuffers, Integers, Longs and Locals. */
  void launch(Program program, String name, int width, int height, Object... arguments) {
    cl_kernel kernel = kernels.computeIfAbsent(new Entry(program, name), this::create);
    for (int i = 0; i < arguments.length; i++) {
      Cl.check(
          switch (arguments[i]) {
            case ClBuffer buffer ->
                CL.clSetKernelArg(kernel, i, Sizeof.cl_mem, Pointer.to(buffer.handle()));
            case Integer value -> CL.clSetKernelArg(kernel, i, 4, Pointer.to(new int[] {value}));
            case Long value -> CL.clSetKernelArg(kernel, i, 8, Pointer.to(new long[] {value}));
            case Local local -> CL.clSetKernelArg(kernel, i, Math.max(8, local.bytes), null);
            default -> throw new IllegalArgumentException("argument " + i + " of " + name);
          });
    }
    long[] global = {(long) width * groupSize(program), height};
    long[] local = {groupSize(program), 1};
    Cl.check(CL.clEnqueueNDRangeKernel(queue, kernel, 2, null, global, local, 0, null, null));
  }

  private int groupSize(Program program) {
    return program.groupSize > 0 ? program.groupSize : groupSize;
  }

  private cl_kernel create(Entry entry) {
    cl_program program = programs.computeIfAbsent(entry.program, this::build);
    return Cl.create(status -> CL.clCreateKernel(program, entry.name, status));
  }

  private cl_program build(Program program) {
    String[] sources =
        Stream.concat(
                Stream.of(program.preamble + "\n"), program.files.stream().map(Kernels::source))
            .toArray(String[]::new);
    cl_program built =
        Cl.create(
            status -> CL.clCreateProgramWithSource(context, sources.length, sources, null, status));
    String options =
        "-w -cl-std="
            + program.standard
            + " -D GROUP="
            + groupSize(program)
            + " "
            + program.options;
    cl_device_id[] devices = {device};
    if (SignalGuard.around(() -> CL.clBuildProgram(built, 1, devices, options, null, null))
        != CL.CL_SUCCESS) {
      String log =
          Cl.text(
              (size, value, out) ->
                  CL.clGetProgramBuildInfo(
                      built, device, CL.CL_PROGRAM_BUILD_LOG, size, value, out));
      CL.clReleaseProgram(built);
      throw new GHistException(
          "the OpenCL driver cannot build ghist's kernels; the cpu device gives the same result\n"
              + log);
    }
    return built;
  }

  private static String source(String file) {
    try (InputStream in = Kernels.class.getResourceAsStream("/io/ghist/kernels/" + file)) {
      String text = new String(requireNonNull(in, file).readAllBytes(), StandardCharsets.UTF_8);
      return "#line 1 \"" + file + "\"\n" + text;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

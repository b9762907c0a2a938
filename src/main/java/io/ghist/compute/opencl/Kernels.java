package io.ghist.compute.opencl;

import static java.util.Objects.requireNonNull;

import io.ghist.support.DeviceFailure;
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

  private final Calls calls;
  private final cl_device_id device;
  private final int groupSize;
  private final Map<Program, cl_program> programs = new HashMap<>();
  private final Map<Entry, cl_kernel> kernels = new HashMap<>();

  Kernels(Calls calls, cl_device_id device, int groupSize) {
    this.calls = calls;
    this.device = device;
    this.groupSize = groupSize;
  }

  /** Queues width x height work-groups. Arguments are ClBuffers, Integers, Longs and Locals. */
  void launch(Program program, String name, int width, int height, Object... arguments) {
    cl_kernel kernel = kernels.computeIfAbsent(new Entry(program, name), this::create);
    for (int i = 0; i < arguments.length; i++) {
      int position = i;
      calls.run("clSetKernelArg", () -> setArgument(kernel, position, arguments[position]));
    }
    long[] global = {(long) width * groupSize(program), height};
    long[] local = {groupSize(program), 1};
    calls.run(
        "clEnqueueNDRangeKernel",
        () ->
            CL.clEnqueueNDRangeKernel(calls.queue, kernel, 2, null, global, local, 0, null, null));
  }

  /** Frees all that has been built. */
  void free() {
    kernels
        .values()
        .forEach(kernel -> Cl.release("clReleaseKernel", () -> CL.clReleaseKernel(kernel)));
    kernels.clear();
    programs.values().forEach(Kernels::release);
    programs.clear();
  }

  private static void release(cl_program program) {
    Cl.release("clReleaseProgram", () -> CL.clReleaseProgram(program));
  }

  private static int setArgument(cl_kernel kernel, int i, Object argument) {
    return switch (argument) {
      case ClBuffer buffer ->
          CL.clSetKernelArg(kernel, i, Sizeof.cl_mem, Pointer.to(buffer.handle()));
      case Integer value -> CL.clSetKernelArg(kernel, i, 4, Pointer.to(new int[] {value}));
      case Long value -> CL.clSetKernelArg(kernel, i, 8, Pointer.to(new long[] {value}));
      case Local local -> CL.clSetKernelArg(kernel, i, Math.max(8, local.bytes), null);
      default -> throw new IllegalArgumentException("no kernel takes " + argument);
    };
  }

  private int groupSize(Program program) {
    return program.groupSize > 0 ? program.groupSize : groupSize;
  }

  private cl_kernel create(Entry entry) {
    cl_program program = programs.computeIfAbsent(entry.program, this::build);
    return calls.create("clCreateKernel", status -> CL.clCreateKernel(program, entry.name, status));
  }

  private cl_program build(Program program) {
    String[] sources =
        Stream.concat(
                Stream.of(program.preamble + "\n"), program.files.stream().map(Kernels::source))
            .toArray(String[]::new);
    cl_program built =
        calls.create(
            "clCreateProgramWithSource",
            status ->
                CL.clCreateProgramWithSource(calls.context, sources.length, sources, null, status));
    String options =
        "-w -cl-std="
            + program.standard
            + " -D GROUP="
            + groupSize(program)
            + " "
            + program.options;
    cl_device_id[] devices = {device};
    try {
      calls.run(
          "clBuildProgram",
          () ->
              SignalGuard.around(() -> CL.clBuildProgram(built, 1, devices, options, null, null)));
      return built;
    } catch (DeviceFailure e) {
      String log = log(built);
      release(built);
      throw new DeviceFailure(e.problem() + " as it built ghist's kernels", log);
    }
  }

  private String log(cl_program program) {
    try {
      return Cl.text(
          "clGetProgramBuildInfo",
          (size, value, out) ->
              CL.clGetProgramBuildInfo(program, device, CL.CL_PROGRAM_BUILD_LOG, size, value, out));
    } catch (DeviceFailure _) {
      return "";
    }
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

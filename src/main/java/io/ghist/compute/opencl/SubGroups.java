package io.ghist.compute.opencl;

import java.util.List;
import org.jocl.CL;

/**
 * Whether kernels use a device's own sub-groups, and the version of OpenCL C that declares them.
 */
record SubGroups(boolean isNative, String standard) {
  static final SubGroups PORTABLE = new SubGroups(false, Kernels.BASE_STANDARD);

  static SubGroups of(OpenClDevice device) {
    return of(
        device.text(CL.CL_DEVICE_EXTENSIONS),
        device.text(CL.CL_DEVICE_VERSION),
        device.text(CL.CL_DEVICE_OPENCL_C_VERSION));
  }

  static SubGroups of(String extensions, String deviceVersion, String languageVersion) {
    List<String> names = List.of(extensions.split(" +"));
    if (names.contains("cl_khr_subgroups") && deviceVersion.startsWith("OpenCL 3.")) {
      return new SubGroups(true, "CL3.0");
    }
    if (names.contains("cl_khr_subgroups") && languageVersion.startsWith("OpenCL C 2.")) {
      return new SubGroups(true, "CL2.0");
    }
    return new SubGroups(names.contains("cl_intel_subgroups"), Kernels.BASE_STANDARD);
  }
}

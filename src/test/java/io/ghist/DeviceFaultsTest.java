package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.compute.opencl.DeviceTable;
import io.ghist.compute.opencl.Faults;
import io.ghist.compute.opencl.OpenClBackend;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.DeviceFailure;
import io.ghist.support.GHistException;
import io.ghist.testing.Indexes;
import io.ghist.testing.Recorder;
import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A device that fails leaves auto to finish on the CPU, and any other choice a clear error. */
class DeviceFaultsTest {
  private final OpenClDevice device = TestDevices.openCl();
  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource
  void autoOutlastsAFaultAtAnyCall(Build build) {
    Object expected = build.expected(folder);
    Device auto = build.on("auto", device);
    assertThat(build.run(auto, new Recorder(), folder)).isEqualTo(expected);
    try (Faults faults = new Faults(device)) {
      assertThat(build.run(auto, new Recorder(), folder)).isEqualTo(expected);
      int calls = faults.calls();
      assertThat(calls).isGreaterThan(30);
      int step = Integer.getInteger("ghist.faultStep", 1 + calls / 40);
      for (int n = 0; n < calls; n += step) {
        int at = n;
        faults.follow((_, number) -> number == at ? Faults.BROKEN : 0);
        Recorder heard = new Recorder();
        assertThat(build.run(auto, heard, folder)).as("call %d", n).isEqualTo(expected);
        List<String> harmful =
            faults.failed().stream().filter(name -> !Faults.frees(name)).toList();
        assertThat(heard.warnings).hasSameSizeAs(harmful);
        harmful.forEach(
            name -> assertThat(heard.warnings.getFirst()).contains(name, "finishing on the cpu"));
        assertThat(faults.turnIsFree()).isTrue();
        assertThat(faults.liveBuffers()).as("after call %d, %s", n, harmful).isZero();
      }
    }
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @EnumSource
  void anExplicitDeviceReportsItsFirstFailureWhileAllThatFollowsFailsToo(Build build) {
    try (Faults faults = new Faults(device)) {
      faults.throwInstead();
      AtomicBoolean broken = new AtomicBoolean();
      faults.follow(
          (name, _) ->
              broken.get()
                  ? Faults.FULL
                  : name.equals("clEnqueueReadBuffer") && !broken.getAndSet(true)
                      ? Faults.BROKEN
                      : 0);
      assertThatThrownBy(() -> build.run(build.on("explicit", device), new Recorder(), folder))
          .isInstanceOf(DeviceFailure.class)
          .hasMessage(
              "the OpenCL device failed (CL_INVALID_COMMAND_QUEUE in clEnqueueReadBuffer); the cpu device gives the same result");
      assertThat(faults.liveBuffers()).isZero();
    }
  }

  @Test
  void autoOutlastsAFaultAtEachStepOfStartingADevice() {
    Build build = Build.SHORT_COLUMNS;
    Object expected = build.expected(folder);
    OpenClDevice cold = Faults.relist(device);
    Device auto =
        new Device(
            "auto",
            (_, _) -> {
              var _ = Faults.relist(device);
              return new OpenClBackend(cold);
            });
    try (Faults faults = new Faults(cold)) {
      for (String step :
          List.of(
              "clGetDeviceInfo",
              "clCreateContext",
              "clCreateCommandQueue",
              "clEnqueueMapBuffer",
              "clCreateProgramWithSource",
              "clBuildProgram",
              "clCreateKernel")) {
        faults.follow((name, _) -> name.equals(step) ? Faults.BROKEN : 0);
        Recorder heard = new Recorder();
        assertThat(build.run(auto, heard, folder)).isEqualTo(expected);
        assertThat(heard.warnings).singleElement().asString().contains(step);
      }
      assertThat(faults.count("clCreateContext") - faults.count("clReleaseContext")).isOne();
      assertThat(faults.count("clCreateProgramWithSource") - faults.count("clReleaseProgram"))
          .isOne();
      assertThat(faults.liveBuffers()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"clCreateBuffer", "clEnqueueWriteBuffer", "clEnqueueNDRangeKernel"})
  void idleBuffersMakeRoomBeforeALackOfMemoryCounts(String call) {
    Build build = Build.SHORT_COLUMNS;
    Device explicit = build.on("explicit", device);
    try (Faults faults = new Faults(device)) {
      device.allocate(4 << 20).close();
      faults.follow(
          (name, _) ->
              name.equals(call) && faults.count("clReleaseMemObject") == 0 ? Faults.FULL : 0);
      assertThat(build.run(explicit, new Recorder(), folder)).isEqualTo(build.expected(folder));
      assertThat(faults.failed()).containsExactly(call);

      assertThat(faults.liveBuffers()).isZero();
      faults.follow((name, _) -> name.equals(call) ? Faults.FULL : 0);
      assertThatThrownBy(() -> build.run(explicit, new Recorder(), folder))
          .isInstanceOf(DeviceFailure.class)
          .hasMessageContaining("ran out of memory");
    }
  }

  @Test
  void aBufferTooLargeIsAFailureOfTheDevice() {
    assertThatThrownBy(() -> device.allocate(Long.MAX_VALUE))
        .isInstanceOf(DeviceFailure.class)
        .hasMessageContaining("do not fit one buffer");
  }

  @Test
  void aLostContextIsReplaced() {
    Build build = Build.SHORT_COLUMNS;
    Object expected = build.expected(folder);
    OpenClDevice own = Faults.relist(device);
    try (Faults faults = new Faults(own)) {
      try (DeviceTable resident = own.upload(Samples.x(1, 2, 3))) {
        faults.follow(
            (name, _) ->
                faults.count("clCreateContext") == 1 && name.matches("clEnqueue.*|clFinish")
                    ? Faults.BROKEN
                    : 0);
        assertThatThrownBy(() -> GHist.builder().build().index(resident.table()))
            .isInstanceOf(GHistException.class)
            .hasMessageContaining("cannot be fetched");
        Recorder heard = new Recorder();
        assertThat(build.run(build.on("auto", own), heard, folder)).isEqualTo(expected);
        assertThat(heard.warnings).isEmpty();
        assertThat(faults.count("clCreateContext")).isEqualTo(2);
        assertThatThrownBy(
                () ->
                    GHist.builder()
                        .device(build.on("explicit", own))
                        .build()
                        .index(resident.table()))
            .isInstanceOf(DeviceFailure.class)
            .hasMessageContaining("has failed since");
      }
      assertThat(faults.liveBuffers()).isZero();
    }
  }

  @Test
  void autoFetchesInputFromADeviceThatCannotBuildIt() {
    Table table = Samples.everyType(500);
    Recorder heard = new Recorder();
    GHist auto = GHist.builder().label("y").weight("w").listener(heard).build();
    try (Faults faults = new Faults(device);
        DeviceTable resident = device.upload(table);
        GHistIndexMatrix expected = Samples.labelled(TestDevices.CPU).build().index(table)) {
      faults.follow((name, _) -> name.equals("clEnqueueNDRangeKernel") ? Faults.BROKEN : 0);
      try (GHistIndexMatrix index = auto.index(resident.table())) {
        assertThat(Indexes.contents(index)).isEqualTo(Indexes.contents(expected));
      }
      assertThat(heard.warnings).hasSize(1);
      assertThat(heard.devices).containsExactly(device.name(), "cpu");
      assertThatThrownBy(() -> auto.indexOnDevice(resident.table()))
          .isInstanceOf(DeviceFailure.class);
    }
  }
}

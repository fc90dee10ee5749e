<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/goldbar/Goldbar">
    <file>presets/sampled.wpaProfile</file>
    <file>presets/stack-flames.wpaProfile</file>
    <file>presets/precise.wpaProfile</file>
    <file>presets/thread-states.wpaProfile</file>
    <file>presets/wait-chain.wpaProfile</file>
    <file>presets/sql-result.wpaProfile</file>
    <file>presets/generic-events.wpaProfile</file>
    <file>presets/kernel-events.wpaProfile</file>
    <file>presets/activities.wpaProfile</file>
    <file>presets/marks.wpaProfile</file>
    <file>presets/processes.wpaProfile</file>
    <file>presets/threads.wpaProfile</file>
    <file>presets/images.wpaProfile</file>
    <file>catalog/overview.wpaProfile</file>
    <file>catalog/waits.wpaProfile</file>
    <file>catalog/high-cpu.wpaProfile</file>
    <file>catalog/drivers.wpaProfile</file>
  </gresource>
</gresources>

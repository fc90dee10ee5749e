/* Logs the demo's I/O, memory and handles. */
#pragma once

#include "app/demo/gb-demo-log.h"

/* A wait for a device: as the thread blocks, as the device's DPC ends it, and as the thread goes on. */
void gb_demo_log_request (GbDemoLog *log, GbMoment at, const GbDemoThread *thread, const GbDemoStep *step);
void gb_demo_log_completion (GbDemoLog *log, GbMoment at, const GbDemoThread *thread, const GbDemoStep *step,
                             gint64 start_ns);
void gb_demo_log_resumption (GbDemoLog *log, GbMoment at, const GbDemoThread *thread, const GbDemoStep *step,
                             gint64 start_ns);
/* A step that acquires, in the thread's @round through its steps, from 0. */
void gb_demo_log_acquisition (GbDemoLog *log, GbMoment at, const GbDemoThread *thread, const GbDemoStep *step,
                              guint round);

/* For the closing rundown. */
void gb_demo_write_resource_names (GbEtlWriter *writer, GbMoment at, const GbDemoStory *story);

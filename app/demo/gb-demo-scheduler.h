#pragma once

#include "app/demo/gb-demo-log.h"

/* Runs the threads of @story on simulated CPUs, and tells @log what happens. */
void gb_demo_simulate (const GbDemoStory *story, GbDemoLog *log);

/* The demo's story: a double click, and a program that is slow to start. All of it is invented. */
#pragma once

#include "app/demo/gb-demo-script.h"
#include "model/base/gb-range.h"

#define GB_DEMO_N_CPUS 4
#define GB_DEMO_DURATION_NS (6000 * GB_NS_PER_MS)

#define GB_DEMO_FIRST_CLICK_NS (1850 * GB_NS_PER_MS)
#define GB_DEMO_SECOND_CLICK_NS (1985 * GB_NS_PER_MS)
/* When Explorer's UI thread blocks, and when it is readied. */
#define GB_DEMO_BLOCKED_NS (2000 * GB_NS_PER_MS)
#define GB_DEMO_RELEASED_NS (3068 * GB_NS_PER_MS)
/* About when it looks for messages again, and when the new program has painted its window. */
#define GB_DEMO_THAWED_NS (3076 * GB_NS_PER_MS)
#define GB_DEMO_SHOWN_NS (3461 * GB_NS_PER_MS)

#define GB_DEMO_EXPLORER_PID 4204
#define GB_DEMO_EXPLORER_UI_TID 4388
#define GB_DEMO_GALLERY_UI_TID 7436

extern const GbDemoStory gb_demo_story;

#include "app/record/gb-scenario.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-text.h"

#define SAMPLES "CPU Usage (Sampled)"
#define SWITCHES "CPU Usage (Precise)"

static const GbScenario scenarios[] = {
  { "cpu", N_ ("High CPU use"), "CPU", SAMPLES, SAMPLES, .needs_load = TRUE },
  { "delay", N_ ("A delay or a hang"), GB_OWN_WPR_PROFILE, SWITCHES, SWITCHES },
  { "disk", N_ ("Disks and files"), "CPU DiskIO FileIO Minifilter", "File I/O", SWITCHES },
  { "memory", N_ ("A memory leak of unknown kind"), "GeneralProfile VirtualAllocation",
    "VirtualAlloc Commit LifeTimes",
    .leak_hint = N_ ("Start here: it shows which process grows, and which kind of leak to record next") },
  { "heap", N_ ("A heap leak"), "Heap VirtualAllocation", "Heap Allocations", .traces_heap = TRUE,
    .leak_hint = N_ ("For a C or C++ program that grows") },
  { "virtualalloc", N_ ("A VirtualAlloc leak"), "VirtualAllocation", "VirtualAlloc Commit LifeTimes",
    .leak_hint = N_ ("For a process whose commit grows, but not its heap") },
  { "pool", N_ ("A pool leak"), "Pool", "Pool",
    .leak_hint = N_ ("If memory runs out, but no process grows") },
  { "handles", N_ ("A handle leak"), "Handle", "Handles",
    .leak_hint = N_ ("For a process whose count of handles grows") },
  { "dotnet", N_ ("A .NET program"), "CPU DotNET", SAMPLES },
  { "gpu", N_ ("The GPU, or stutter"), "GPU DesktopComposition CPU", "GPU Utilization Table" },
  { "network", N_ ("The network"), "CPU Network", "TcpIp Events", SWITCHES },
  { "boot", N_ ("A slow boot"), "GeneralProfile", "Boot Phases", .is_boot = TRUE },
  { NULL },
};

const GbScenario *
gb_scenarios_list (void)
{
  return scenarios;
}

const GbScenario *
gb_scenarios_find (const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (const GbScenario *scenario = scenarios; scenario->name != NULL; scenario++)
    {
      if (gb_text_names_match (gb_text_names_match (name, "leak") ? "memory" : name, scenario->name))
        return scenario;
      g_string_append_printf (names, "\n  %-13s %s", scenario->name, _ (scenario->title));
      if (scenario->leak_hint != NULL)
        g_string_append_printf (names, ". %s", _ (scenario->leak_hint));
    }
  g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("there is no scenario “%s”; there are these:%s"), name,
               names->str);
  return NULL;
}

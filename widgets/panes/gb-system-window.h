#pragma once

#include <adwaita.h>

#include "model/trace/gb-trace.h"

/* The System Configuration: the recording machine, and the providers with their schemas. */
void gb_system_window_present (GtkWindow *parent, GbTrace *trace);

/* Descriptions of the recording machine and of its providers, as GbDetails. */
#pragma once

#include "model/table/gb-detail.h"
#include "model/trace/gb-events.h"

/* Headings and values: the machine, its processors, disks, volumes, adapters and services. */
GArray *gb_system_describe (GbTrace *trace, GError **error);

typedef struct
{
  const char *name;
  GbGuid guid;
  guint64 count;
  guint64 n_without_schema;
} GbProvider;

/* The GbProviders that logged events, the busiest first. The kernel's classes count apart. */
GArray *gb_system_list_providers (const GbTrace *trace);
/* Each schema that is known of @provider. */
GArray *gb_system_describe_schemas (const GbTrace *trace, const GbGuid *provider);

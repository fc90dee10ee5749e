/* The work of the GPUs, from the events of the graphics kernel. docs/graphics.md has the rules. */
#pragma once

#include "model/table/gb-table.h"
#include "model/tables/gb-event-routes.h"

#define GB_DXGKRNL_PROVIDER "802ec45a-1e99-4b83-9920-87c98277ba9d"

/* The first four are the kernel's numbers for DMA packets. */
typedef enum
{
  GB_GPU_RENDER,
  GB_GPU_CLIENT_PAGING,
  GB_GPU_SYSTEM_PAGING,
  GB_GPU_PREEMPTION,
  GB_GPU_OTHER_WORK,
  GB_GPU_WAIT,
} GbGpuWork;

typedef enum
{
  GB_GPU_COMPLETED,
  GB_GPU_PREEMPTED,
  GB_GPU_FAULTED,
  GB_GPU_UNFINISHED,
} GbGpuOutcome;

/* Each member is a cell, and may be empty. */
typedef struct
{
  gint64 process;
  gint64 thread;
  gint64 context;
  gint64 work;
  gint64 outcome;
  gint64 engine;      /* a text */
  gint64 engine_type; /* the kernel's number */
  gint64 queued_ns;
  gint64 submitted_ns;
  gint64 started_ns; /* empty unless it is known how long it ran */
  gint64 finished_ns;
  gint64 alone_ns; /* from then on, no packet of its process that started earlier still ran */
} GbGpuPacket;

/* Those that ran are in the order of their starts. */
GArray *gb_gpu_packets_find (GbTrace *trace, GCancellable *cancellable, GError **error);
gboolean gb_gpu_packets_are_recorded (const GbTable *table, const GbTrace *trace);
/* Translated sentences on what is unknown in this trace, or NULL. */
char *gb_gpu_packets_explain_lack (const GbTable *table, const GbTrace *trace);

/* A packet is known by its context and its number there. */
static inline guint64
gb_gpu_identify_packet (guint64 context, guint64 sequence)
{
  return context * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) + (guint32) sequence;
}

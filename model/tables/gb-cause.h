/* What kept a thread from running, and how we know. It needs no symbols, and uses them if they are there. */
#pragma once

#include "model/table/gb-table.h"

typedef enum
{
  GB_CAUSE_UNKNOWN,
  GB_CAUSE_THREAD,
  GB_CAUSE_TIMER,
  GB_CAUSE_DISK,
  GB_CAUSE_NETWORK,
  GB_CAUSE_INPUT,
  GB_CAUSE_GRAPHICS,
  /* These are no waits. */
  GB_CAUSE_RUNNING,
  GB_CAUSE_READY,
  GB_CAUSE_NOT_STARTED,
  GB_CAUSE_NOT_RECORDED,
  GB_CAUSE_EXITED,
} GbCause;

typedef enum
{
  GB_EVIDENCE_NONE,
  GB_EVIDENCE_WAIT_REASON,
  GB_EVIDENCE_STACK,
  GB_EVIDENCE_NO_DRIVER_KNOWN,
  GB_EVIDENCE_NO_READYING,
  GB_EVIDENCE_STILL_WAITING,
  GB_EVIDENCE_CYCLE,
  GB_EVIDENCE_TRANSFER,
} GbCauseEvidence;

/* A verdict is a cell that holds both, and the details of the evidence. */
static inline gint64
gb_verdict_new (GbCause cause, GbCauseEvidence evidence)
{
  return cause | evidence << 4;
}

static inline GbCause
gb_verdict_get_cause (gint64 verdict)
{
  return verdict & 15;
}

/* A flag of a verdict that rests on a likely waker. */
#define GB_VERDICT_INFERRED (1 << 8)

/* A flag of a wait that Lock Contention lists. Only the timeline sets it. */
#define GB_VERDICT_LOCK (1 << 23)

/* The wait reason in a verdict of unknown cause, or GB_NULL. */
gint64 gb_verdict_get_reason (gint64 verdict);

/* Whether an interrupt of Linux ended the wait. */
gboolean gb_verdict_is_of_interrupt (gint64 verdict);

/* The verdict on the wait of a row of switches; empty if it has none. */
extern const GbColumn gb_cause_of_wait;

/* "network" */
const char *gb_cause_get_name (GbCause cause);

/* These label a verdict: "Waiting: Network", "DPC: Network", "DPC; tcpip.sys is on the readying stack". */
void gb_cause_label (gint64 verdict, GString *out);
void gb_cause_label_waker (gint64 verdict, GString *out);
void gb_cause_label_evidence (gint64 verdict, GString *out);

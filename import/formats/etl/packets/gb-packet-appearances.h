/* Tells which packets are one packet, seen at several places on its way through the stack. pktmon once
 * numbered those appearances itself, but on Windows 11 from build 26100 it does not, and netsh never did. */
#pragma once

#include "import/formats/etl/packets/gb-packet.h"

typedef struct GbAppearances GbAppearances;

GbAppearances *gb_appearances_new (void);
void gb_appearances_free (GbAppearances *appearances);

/* Takes packets in time order. Sets the appearance of @packet, and its id to that of its first. */
void gb_appearances_number (GbAppearances *appearances, GbPacket *packet, gint64 time_ns);

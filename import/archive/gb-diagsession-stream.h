/* The streams in a .diagsession that Visual Studio saved as a compound file. */
#pragma once

#include "import/archive/gb-members.h"

/* Calls @func with @stored, or, if Visual Studio packed that, with a member that unpacks it. @stored must
 * have its true size, and give all the bytes that are asked for until its end. */
gboolean gb_diagsession_offer_stream (const GbFile *archive, GbMember *stored, GbMemberFunc func,
                                      gpointer user_data, GError **error);

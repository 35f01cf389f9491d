"""What people recorded in the stores: feedback events, ritual memory and the ledger."""

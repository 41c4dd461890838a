// The dashboard edits a design as the server returned it, with every field present.
export type {
  ArmOutput as Arm,
  DesignOutput as Design,
  PaymentRulesOutput as PaymentRules,
  RulesOutput as Rules,
  ShowsOutput as Shows,
} from "../../api/schema";

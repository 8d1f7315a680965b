// What the community's types have to be told about this module.

export {};

declare global {
  interface AssumeHookRan {
    ready: never;
  }

  interface SettingConfig {
    "gridwarden.pairings": Record<string, { address: string; secret: string }>;
  }
}

declare module "@league-of-foundry-developers/foundry-vtt-types/configuration" {
  namespace Hooks {
    interface HookConfig {
      // Missing from this release of the types; their repository has it in this form.
      moveToken: (
        token: TokenDocument.Implementation,
        movement: TokenDocument.MovementOperation,
        operation: object,
        user: User.Implementation,
      ) => void;
      preMoveToken: (
        token: TokenDocument.Implementation,
        movement: TokenDocument.MovementOperation,
        operation: object,
      ) => boolean | void;

      // Hooks of dnd5e and Midi-QOL, whose arguments no types describe.
      "dnd5e.applyDamage": (actor: Actor.Implementation) => void;
      "dnd5e.preApplyDamage": (actor: Actor.Implementation, amount: number, updates: any, options: any) => void;
      "dnd5e.preRollAttack": (config: any, dialog: object, message: object) => void;
      "midi-qol.AttackRollComplete": (workflow: any) => void;
      "midi-qol.DamageRollComplete": (workflow: any) => void;
      "midi-qol.RollComplete": (workflow: any) => void;
      "midi-qol.preTargetDamageApplication": (token: unknown, details: any) => void;
    }
  }
}

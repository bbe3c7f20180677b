AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::LanguageExtensions
Parameters:
  Stage:
    Type: String
Conditions:
  IsLive: !Equals [!Ref Stage, live]
Resources:
  Fn::ForEach::Queues:
    - Team
    - [Orders, Billing]
    - Queue${Team}:
        Type: AWS::SQS::Queue
        Properties:
          QueueName: !Sub ${Team}-inbox
          DelaySeconds: 5
          Tags:
            - Key: Team
              Value: !Ref Team
  Settings:
    Type: AWS::SSM::Parameter
    Properties:
      Type: String
      Tier: Standard
      Value:
        Fn::ToJsonString:
          retries: 3
